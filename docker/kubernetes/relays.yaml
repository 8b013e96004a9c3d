# Relays for the spectators of one match. First make the key that they share with its origin:
#   kubectl create secret generic phalanx --from-file=server.key
# Spectators POST /v1/join to the Service, and the relay that answers gives a token for its own node.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: phalanx-relay
spec:
  selector:
    matchLabels: { app: phalanx-relay }
  template:
    metadata:
      labels: { app: phalanx-relay }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "7780" }
    spec:
      securityContext: { fsGroup: 10001 }
      containers:
        - name: relay
          image: phalanx:1.1.0 # Push the image, and put its name here.
          args: [phalanx-server, --key-file, /keys/server.key, --open, --repeat, --log-json]
          env:
            - { name: PHALANX_RELAY, value: "http://phalanx-origin:7780" } # Put the origin here.
            - { name: PHALANX_DELAY, value: "120" }
            - { name: PHALANX_MAX_CLIENTS, value: "4096" }
            - { name: PHALANX_THREADS, value: "1" }
            - { name: PHALANX_STREAM_THREADS, value: "1" }
            # Spectators must reach this address. If nodes are behind NAT, give their public one.
            - name: NODE_IP
              valueFrom:
                fieldRef: { fieldPath: status.hostIP }
            - { name: PHALANX_PUBLIC_ADDRESS, value: "$(NODE_IP):7777" }
          ports:
            # A token names one relay, so UDP goes straight to the node. That allows one relay a node.
            - { name: game, containerPort: 7777, hostPort: 7777, protocol: UDP }
            - { name: http, containerPort: 7780 }
          # A relay is not ready until it has waited out its delay, nor while it is full.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
          resources:
            requests: { cpu: "3", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: keys, mountPath: /keys, readOnly: true }
      volumes:
        - name: keys
          secret: { secretName: phalanx, defaultMode: 0440 }
---
apiVersion: v1
kind: Service
metadata:
  name: phalanx-relay
spec:
  selector: { app: phalanx-relay }
  ports:
    - { name: http, port: 7780, targetPort: http }
---
# The count of clients comes from Prometheus, through a custom metrics adapter. Processor time would
# mislead, as a relay with no spectators still simulates the battle.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: phalanx-relay
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: phalanx-relay }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Pods
      pods:
        metric: { name: phalanx_clients }
        target: { type: AverageValue, averageValue: "2800" }
  behavior:
    # A relay that goes sends its spectators to the others, so they go slowly.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - { type: Pods, value: 1, periodSeconds: 120 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: phalanx-relay
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: phalanx-relay }
