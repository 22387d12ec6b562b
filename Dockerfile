FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN ./package --server-only \
 && mkdir /opt/mayfly \
 && tar -xzf target/dist/mayfly-*.tar.gz -C /opt/mayfly --strip-components 1

FROM debian:stable-slim
COPY --from=build /opt/mayfly /opt/mayfly
COPY packaging/container.conf /etc/mayfly/mayfly.conf
RUN useradd --system --uid 999 --user-group --home-dir /data mayfly \
 && install -d -o mayfly -g mayfly /data \
 && ln -s /opt/mayfly/bin/mayfly /usr/local/bin/mayfly
# Without it, Java cannot name files outside ASCII.
ENV LANG=C.UTF-8
USER 999
WORKDIR /data
VOLUME /data
EXPOSE 6379
ENTRYPOINT ["mayfly", "/etc/mayfly/mayfly.conf"]
