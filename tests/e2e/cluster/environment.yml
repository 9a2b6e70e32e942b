# A Kubernetes control plane, for `./dev cluster`.
name: alea-kubernetes
channels:
  - conda-forge
  - nodefaults
dependencies:
  - kubernetes-server=1.34
  - kubernetes-client=1.34
  - etcd=3
