apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookpost-worker
spec:
  template:
    spec:
      containers:
        - name: worker
          env:
            # One URL for each shard, with commas between.
            - name: HOOKPOST_OUTBOX_URL
              valueFrom:
                secretKeyRef: { name: hookpost-outbox, key: worker-url }
