apiVersion: apps/v1
kind: Deployment
metadata:
  name: every
spec:
  template:
    spec:
      containers:
        - name: service
          env:
            - name: TIENLEN_MUTUAL_TLS_CERTIFICATE_FILE
              value: /etc/tienlen/mutual-tls/tls.crt
            - name: TIENLEN_MUTUAL_TLS_KEY_FILE
              value: /etc/tienlen/mutual-tls/tls.key
            - name: TIENLEN_MUTUAL_TLS_CA_FILE
              value: /etc/tienlen/mutual-tls/ca.crt
          volumeMounts:
            - name: mutual-tls
              mountPath: /etc/tienlen/mutual-tls
              readOnly: true
