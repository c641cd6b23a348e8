apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-ai
spec:
  template:
    spec:
      volumes:
        - name: mutual-tls
          secret: {secretName: tienlen-ai-tls, defaultMode: 0440}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-engine
spec:
  template:
    spec:
      volumes:
        - name: mutual-tls
          secret: {secretName: tienlen-engine-tls, defaultMode: 0440}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-gateway
spec:
  template:
    spec:
      volumes:
        - name: mutual-tls
          secret: {secretName: tienlen-gateway-tls, defaultMode: 0440}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tienlen-lobby
spec:
  template:
    spec:
      volumes:
        - name: mutual-tls
          secret: {secretName: tienlen-lobby-tls, defaultMode: 0440}
