# UNBUILT: this file has never been run through a container engine. See docs/server.md.

FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[fast,postgres]" \
    && rm -r /source \
    && useradd --create-home --uid 10001 mindyou \
    && install -d -o mindyou -m 700 /data

USER mindyou
ENV MINDYOU_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 7463
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:7463/readyz', timeout=5)"]
ENTRYPOINT ["mindyou"]
CMD ["serve", "--bind", "0.0.0.0"]
