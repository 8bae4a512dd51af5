FROM python:3.11-slim

# "[ensemble]" for workers, "[telegram]" for the ingestor.
ARG EXTRAS=""
# Empty for the usual torch, which brings CUDA.
ARG TORCH_OPTIONS="--torch-backend cpu"

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode $TORCH_OPTIONS \
        --constraint /source/constraints.txt "/source$EXTRAS"

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 10001 chunav \
    && install -d -o chunav /home/chunav/.cache /home/chunav/rejected
USER 10001
WORKDIR /home/chunav
ENTRYPOINT ["chunav"]
