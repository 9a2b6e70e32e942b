# docs/cluster.md explains these manifests.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - learner.yaml
  - workers.yaml
labels:
  - pairs:
      app.kubernetes.io/name: alea
    includeSelectors: true
# Set newName to where you pushed the image.
images:
  - name: alea
    newName: alea
    newTag: 0.1.0
# Write these two files yourself: no default token is shipped.
secretGenerator:
  - name: alea-tokens
    files:
      - token
      - query-token
