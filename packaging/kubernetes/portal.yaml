apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookpost-portal
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: hookpost-portal }
  template:
    metadata:
      labels: { app.kubernetes.io/name: hookpost-portal }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9465"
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
            matchLabels: { app.kubernetes.io/name: hookpost-portal }
      # The sleep below, and 15 seconds for open requests.
      terminationGracePeriodSeconds: 30
      containers:
        - name: portal
          image: hookpost
          args: [portal]
          env:
            - { name: HOOKPOST_ENVIRONMENT, value: production }
            - { name: HOOKPOST_LISTEN, value: ":8080" }
            - { name: HOOKPOST_LOG_FORMAT, value: json }
            - { name: HOOKPOST_PORTAL_METRICS_LISTEN, value: ":9465" }
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: hookpost, key: portal-url }
            - name: HOOKPOST_ENCRYPTION_KEY
              valueFrom:
                secretKeyRef: { name: hookpost, key: encryption-key }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9465 }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          # Requests still arrive until every proxy has heard that the pod is going.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: hookpost-portal
spec:
  selector: { app.kubernetes.io/name: hookpost-portal }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookpost-portal
spec:
  maxUnavailable: 1
  # Otherwise a database that is away would keep nodes from draining.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: hookpost-portal }
