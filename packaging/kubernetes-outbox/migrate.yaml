# For each further shard, list a copy in kustomization.yaml, with a name and a key of its own.
apiVersion: batch/v1
kind: Job
metadata:
  name: hookpost-migrate-outbox
spec:
  backoffLimit: 4
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: { app.kubernetes.io/name: hookpost-migrate-outbox }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: migrate
          image: hookpost
          args: [migrate, --outbox]
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: hookpost-outbox, key: owner-url }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
