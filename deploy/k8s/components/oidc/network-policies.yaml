# A policy cannot name a host. Add a `to` if your issuer's addresses are fixed. For an issuer in
# the cluster, give its pods' own port.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tienlen-lobby-to-issuer
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tienlen-lobby
  policyTypes: [Egress]
  egress:
    - ports:
        - port: 443
