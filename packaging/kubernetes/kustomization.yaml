# The pods read the Secret "hookpost", which you create: see docs/guides/production.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - migrate.yaml
  - portal.yaml
  - worker.yaml
images:
  - name: hookpost
    newName: registry.example.com/hookpost
    newTag: 0.3.0
