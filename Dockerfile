FROM python:3.11-slim AS build
RUN python -m venv /opt/clir
COPY . /source
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/clir/bin/pip install --constraint /source/constraints.txt '/source[opensearch,postgres]'

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 clir && install --directory --owner clir --group clir /data /cache
COPY --from=build /opt/clir /opt/clir
ENV PATH=/opt/clir/bin:$PATH CLIR_HOME=/data CLIR_CACHE=/cache PYTHONUNBUFFERED=1
USER clir
WORKDIR /data
EXPOSE 8000
CMD ["clir", "serve", "--host", "0.0.0.0", "--port", "8000"]
