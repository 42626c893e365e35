# ../kubernetes, with an outbox in the application's database. The pods also read the Secret
# "hookpost-outbox", which you create: see docs/guides/production.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../kubernetes
  - migrate.yaml
patches:
  - path: worker.yaml
# Each Job here runs the image that ../kubernetes names.
replacements:
  - source: { kind: Job, name: hookpost-migrate, fieldPath: spec.template.spec.containers.0.image }
    targets:
      - select: { kind: Job }
        fieldPaths: [spec.template.spec.containers.0.image]
