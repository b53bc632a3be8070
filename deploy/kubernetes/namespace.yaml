apiVersion: v1
kind: Namespace
metadata:
  name: conclave
  labels:
    pod-security.kubernetes.io/enforce: restricted
