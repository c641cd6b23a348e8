apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-engine
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tienlen-engine
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tienlen-engine
    spec:
      containers:
        - name: service
          args: [engine]
          env:
            - name: TIENLEN_LISTEN
              value: 0.0.0.0:7401
          ports:
            - name: grpc
              containerPort: 7401
          resources:
            requests: {cpu: 250m, memory: 96Mi}
            limits: {cpu: "2", memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: tienlen-engine
spec:
  # Headless: callers see every ready pod, and spread their calls themselves.
  clusterIP: None
  selector:
    app.kubernetes.io/name: tienlen-engine
  ports:
    - {name: grpc, port: 7401}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tienlen-engine
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: tienlen-engine}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tienlen-engine
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: tienlen-engine
