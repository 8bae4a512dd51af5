# Workers on an NVIDIA GPU:
#   docker compose -f docker-compose.yml -f infra/compose.gpu.yml up --build -d
services:
  worker:
    build:
      args:
        TORCH_OPTIONS: ""
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
