# Label the collector's namespace with tienlen/monitoring=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tienlen-to-collector
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/part-of: tienlen
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels:
              tienlen/monitoring: "true"
      ports:
        - port: 4318
