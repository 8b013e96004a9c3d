# Idle servers, one match each. First make the key that they share with the matchmaker:
#   phalanx keygen server.key && kubectl create secret generic phalanx --from-file=server.key
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: phalanx
spec:
  replicas: 2
  template:
    spec:
      ports:
        # Only the game's port is on the node. The matchmaker reaches HTTP at the pod's own address.
        - { name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP }
      health: { initialDelaySeconds: 15, periodSeconds: 5, failureThreshold: 3 }
      lists:
        players: { capacity: 254 }
      template:
        metadata:
          annotations: { prometheus.io/scrape: "true", prometheus.io/port: "7780" }
        spec:
          terminationGracePeriodSeconds: 45
          securityContext: { fsGroup: 10001 }
          containers:
            - name: phalanx
              image: phalanx:1.1.0 # Push the image, and put its name here.
              args: [phalanx-server, --key-file, /keys/server.key, --threads, "2", --log-json]
              resources:
                requests: { cpu: "2", memory: 512Mi }
                limits: { memory: 1Gi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: keys, mountPath: /keys, readOnly: true }
                - { name: data, mountPath: /data }
          volumes:
            - name: keys
              secret: { secretName: phalanx, defaultMode: 0440 }
            - name: data # Replays go with the pod. Put a lasting volume here to keep them.
              emptyDir: {}
