FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dquick -DskipTests -pl src/server -am package

FROM eclipse-temurin:25-jre
# The layout of the server archive, which the launcher recognises.
COPY --from=build /source/src/server/target/quarkus-app /opt/sluice/server
COPY --from=build /source/src/server/jvm.options /opt/sluice/jvm.options
COPY --from=build /source/sluice /opt/sluice/sluice
RUN chmod -R a+rX /opt/sluice \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/sluice sluice
ENV PATH=/opt/sluice:$PATH
ENV SLUICE_HOME=/var/lib/sluice/home
ENV SLUICE_HOST=0.0.0.0
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
VOLUME /var/lib/sluice
EXPOSE 8470
ENTRYPOINT ["/opt/sluice/sluice"]
CMD ["serve"]
