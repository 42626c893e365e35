apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookpost-worker
spec:
  replicas: 2
  # A new pod is not ready before its schema is there, so the old ones work until then.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: hookpost-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: hookpost-worker }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: hookpost-worker }
      # Keep this 30 seconds above the longest request_timeout.
      terminationGracePeriodSeconds: 90
      containers:
        - name: worker
          image: hookpost
          args: [worker]
          env:
            - { name: HOOKPOST_ENVIRONMENT, value: production }
            - { name: HOOKPOST_LOG_FORMAT, value: json }
            - { name: HOOKPOST_METRICS_LISTEN, value: ":9464" }
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: hookpost, key: worker-url }
            - name: HOOKPOST_ENCRYPTION_KEY
              valueFrom:
                secretKeyRef: { name: hookpost, key: encryption-key }
            - name: HOOKPOST_SMTP_URL
              valueFrom:
                secretKeyRef: { name: hookpost, key: smtp-url, optional: true }
            - name: HOOKPOST_MAIL_FROM
              valueFrom:
                secretKeyRef: { name: hookpost, key: mail-from, optional: true }
          ports:
            - { name: metrics, containerPort: 9464 }
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          # No limit on CPU: a worker sends from one thread, and throttling it would time requests out.
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookpost-worker
spec:
  maxUnavailable: 1
  # Otherwise a database that is away would keep nodes from draining.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: hookpost-worker }
