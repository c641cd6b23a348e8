# One image for every service: its argument is the `tienlen` command to run.
# The base needs Python 3.11 or later, as `python3` with `venv`, and the usual CA certificates.
ARG BASE_IMAGE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS base
# Numba reuses a compiled kernel only on the processor model that it was built for, so name a
# family that every node belongs to. x86-64-v3 needs AVX2; `generic` runs anywhere, Arm included.
ARG KERNEL_CPU=x86-64-v3
ENV NUMBA_CPU_NAME=${KERNEL_CPU} NUMBA_CPU_FEATURES="" PATH=/opt/tienlen/bin:${PATH}

FROM base AS build
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/tienlen UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# Dependencies come first, so that a change to our own code reuses their layer.
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-dev --extra tracing --no-install-project
COPY . .
RUN /opt/uv/bin/uv sync --locked --no-dev --extra tracing --no-editable
RUN python -P -m tienlen_ai.precompile

FROM base
COPY --from=build /opt/tienlen /opt/tienlen
USER 10001:10001
ENTRYPOINT ["tienlen"]
CMD ["--help"]
