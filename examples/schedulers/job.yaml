# Runs a job, and then tries again, avoids a bad node or stops, by its verdict.
# The image needs enforce, python3 and kubectl.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  backoffLimit: 3
  podFailurePolicy:
    rules:
      - action: Ignore # an eviction or a preemption uses up no try
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
      - action: FailJob # all but requeue and replace_node
        onExitCodes:
          containerName: train
          operator: NotIn
          values: [75, 76]
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: node-labeller
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: gpu-fault
                    operator: DoesNotExist
      containers:
        - name: train
          image: registry.example.com/train:1
          resources:
            limits:
              nvidia.com/gpu: 8
          env:
            - name: NODE
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          # PyTorch's watchdog ends a stuck collective after 600 s. --hang-after is for other hangs.
          command:
            - sh
            - -c
            - |
              report=$(mktemp -d)
              enforce run --report "$report" --hang-after 1800 \
                --exit requeue=75 --exit replace_node=76 -- "$@" &
              trap 'kill $!; wait $!; exit $?' TERM
              wait $!
              code=$?
              # The bad card may be another pod's, whose error was only printed here.
              if [ $code = 76 ] && python3 -c 'import json, os, sys
              hosts = json.load(sys.stdin)["root_cause"]["hosts"]
              sys.exit(os.uname().nodename not in hosts)' < "$report/verdict.json"; then
                kubectl label node "$NODE" gpu-fault=true --overwrite
              fi
              exit $code
            - sh
          args: [torchrun, --standalone, --nproc-per-node=8, train.py]
---
# Only the label needs what follows. It lets the pod change any node, so ask who runs the cluster.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: node-labeller
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-labeller
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-labeller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: node-labeller
subjects:
  - kind: ServiceAccount
    name: node-labeller
    namespace: default
