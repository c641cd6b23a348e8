apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tienlen
spec:
  selector:
    matchLabels:
      app.kubernetes.io/part-of: tienlen
  # The dashboard and the alerts tell the services apart by `job`, such as tienlen-lobby.
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
