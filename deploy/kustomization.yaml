# Two relays and Redis on Kubernetes. docs/deploy.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: conclave

images:
  - name: pq-conclave-relay
    # Where you pushed the image.
    newName: registry.example.com/pq-conclave-relay
    newTag: '1'

resources:
  - kubernetes/namespace.yaml
  - kubernetes/redis.yaml
  - kubernetes/relay.yaml

secretGenerator:
  - name: conclave
    envs: [.env]

configMapGenerator:
  - name: redis
    files: [redis.sh]
  # Only for the replacement below. It is never sent to the cluster.
  - name: settings
    envs: [.env]
    options:
      annotations:
        config.kubernetes.io/local-config: 'true'

replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.DOMAIN }
    targets:
      - select: { kind: Ingress }
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
