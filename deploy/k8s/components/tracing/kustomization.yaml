# Sends traces to an OpenTelemetry collector. The overlay may set another TIENLEN_TRACING_ENDPOINT.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network-policies.yaml
configMapGenerator:
  - name: tienlen-settings
    behavior: merge
    literals:
      - TIENLEN_TRACING_ENDPOINT=http://otel-collector.monitoring:4318
