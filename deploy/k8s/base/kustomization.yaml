# The four services. An overlay adds a namespace, an image, and two Secrets:
# tienlen-database (key `url`) and tienlen-signing-keys (key `keys`), and a way to the database.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/part-of: tienlen
    includeTemplates: true
resources:
  - ai.yaml
  - engine.yaml
  - gateway.yaml
  - lobby.yaml
  - network-policies.yaml
configMapGenerator:
  # Every service reads these. A change gives the ConfigMap a new name, which restarts the pods.
  - name: tienlen-settings
    literals:
      - TIENLEN_METRICS_LISTEN=0.0.0.0:9464
      - TIENLEN_DRAIN_SECONDS=5
      # The proxies whose X-Forwarded-For is believed. Network policies let in no other pod, but
      # narrow this to the pod network if players come from these ranges too.
      - TIENLEN_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
patches:
  - path: every-pod.yaml
    target:
      kind: Deployment
  - path: grpc-probes.yaml
    target:
      kind: Deployment
      name: tienlen-(ai|engine|lobby)
