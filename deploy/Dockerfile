# From the repository's top: docker build -f deploy/Dockerfile -t steadychat .

FROM node:22-bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3-venv
RUN python3 -m venv /tools
COPY . /source
RUN /tools/bin/pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.11-slim-bookworm
RUN --mount=from=build,source=/wheel,target=/wheel pip install --no-cache-dir "$(echo /wheel/*.whl)[ocr]"
RUN useradd --uid 1000 --create-home --home-dir /data steadychat
USER steadychat
ENV STEADYCHAT_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["steadychat"]
CMD ["serve", "--host", "0.0.0.0"]
