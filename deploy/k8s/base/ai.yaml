apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-ai
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tienlen-ai
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tienlen-ai
    spec:
      containers:
        - name: service
          args: [ai]
          env:
            - name: TIENLEN_LISTEN
              value: 0.0.0.0:7402
          ports:
            - name: grpc
              containerPort: 7402
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: tienlen-ai
spec:
  # Headless: callers see every ready pod, and spread their calls themselves.
  clusterIP: None
  selector:
    app.kubernetes.io/name: tienlen-ai
  ports:
    - {name: grpc, port: 7402}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tienlen-ai
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tienlen-ai}
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tienlen-ai
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: tienlen-ai
