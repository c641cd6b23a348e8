# For the Prometheus Operator, and for a Grafana that loads dashboards from labelled ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - alerts.yaml
  - network-policies.yaml
  - pod-monitor.yaml
configMapGenerator:
  - name: tienlen-dashboard
    files:
      - tienlen.json=dashboard.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
