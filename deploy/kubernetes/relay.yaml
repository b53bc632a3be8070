apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: relay }
  template:
    metadata:
      labels: { app: relay }
    spec:
      automountServiceAccountToken: false
      # More than the drain delay and the five seconds that sockets have to close.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: relay }
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: relay
          image: pq-conclave-relay
          envFrom:
            - secretRef: { name: conclave }
          env:
            # These two are named, so that a pod does not start without them.
            - name: CONCLAVE_JWT_SECRET
              valueFrom:
                secretKeyRef: { name: conclave, key: CONCLAVE_JWT_SECRET }
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: conclave, key: REDIS_PASSWORD }
            - { name: CONCLAVE_REDIS, value: 'redis://conclave:$(REDIS_PASSWORD)@redis:6379' }
            - { name: CONCLAVE_REDIS_MAX_JOURNAL_BYTES, value: '134217728' }
            # Right for an ingress controller that adds one address. Google's balancer adds two.
            - { name: CONCLAVE_TRUSTED_PROXIES, value: '1' }
            - { name: CONCLAVE_DRAIN_DELAY_MS, value: '5000' }
            - { name: CONCLAVE_METRICS_HOST, value: 0.0.0.0 }
            - { name: CONCLAVE_METRICS_PORT, value: '9081' }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9081 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
          # Not /healthz: a restart would not bring Redis back.
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            initialDelaySeconds: 15
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: conclave
spec:
  selector: { app: relay }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: relay
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: relay }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: conclave
spec:
  tls:
    - hosts: [DOMAIN]
      secretName: conclave-tls
  rules:
    - host: DOMAIN
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: conclave
                port: { name: http }
