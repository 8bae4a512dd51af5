FROM python:3.11-slim

# "[ensemble]" for workers, "[telegram]" for the ingestor. TORCH_BACKEND is cpu, or a CUDA build such as cu130.
ARG EXTRAS=""
ARG TORCH_BACKEND=cpu

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend "$TORCH_BACKEND" \
        --constraint /source/constraints.txt "/source$EXTRAS"

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 10001 chunav \
    && install -d -o chunav /home/chunav/.cache /home/chunav/rejected
USER 10001
WORKDIR /home/chunav
ENTRYPOINT ["chunav"]
