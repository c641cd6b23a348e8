# Mutual TLS between the services. Each needs a Secret, tienlen-NAME-tls, with tls.crt, tls.key and
# ca.crt, as cert-manager writes them. Its certificate must be for the DNS name tienlen-NAME.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: mount.yaml
    target:
      kind: Deployment
      labelSelector: app.kubernetes.io/part-of=tienlen
  - path: volumes.yaml
