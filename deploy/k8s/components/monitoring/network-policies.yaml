# Label Prometheus's namespace with tienlen/monitoring=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tienlen-from-prometheus
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: tienlen
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              tienlen/monitoring: "true"
      ports:
        - port: 9464
