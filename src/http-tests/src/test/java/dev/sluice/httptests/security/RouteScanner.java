package dev.sluice.httptests.security;

import com.tngtech.archunit.core.domain.JavaAnnotation;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.properties.HasAnnotations;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sluice.testbed.Checkout;
import java.util.List;
import java.util.stream.Stream;

/** Finds the routes in the server's compiled classes, including those that OpenAPI does not describe. */
final class RouteScanner {
    private static final String JAX_RS_PACKAGE = "jakarta.ws.rs.";
    private static final List<String> HTTP_METHODS =
            List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    private static final List<String> ROUTER_TYPES =
            List.of("io.quarkus.vertx.http.runtime.filters.Filters", "io.vertx.ext.web.Router");

    private final JavaClasses serverClasses = new ClassFileImporter()
            .importPaths(Checkout.resolve("src/server/target/classes"), Checkout.resolve("chatops/target/classes"));

    /** Returns the routes of the JAX-RS resources, such as {@code GET /api/v1/flags/{name}}. */
    List<String> findResourceRoutes() {
        return serverClasses.stream()
                .flatMap(type -> type.getMethods().stream())
                .flatMap(method -> HTTP_METHODS.stream()
                        .filter(name -> method.isAnnotatedWith(JAX_RS_PACKAGE + name))
                        .map(name -> name + " " + getPath(method)))
                .toList();
    }

    /** Returns the simple names of the classes that can respond to a request without being a resource. */
    List<String> findFilterClasses() {
        return serverClasses.stream()
                .filter(type -> type.getDirectDependenciesFromSelf().stream()
                        .anyMatch(dependency -> ROUTER_TYPES.contains(
                                dependency.getTargetClass().getName())))
                .map(JavaClass::getSimpleName)
                .toList();
    }

    private static String getPath(JavaMethod method) {
        return Stream.<HasAnnotations<?>>of(method.getOwner(), method)
                .<JavaAnnotation<?>>flatMap(element -> element.tryGetAnnotationOfType(JAX_RS_PACKAGE + "Path").stream())
                .map(path -> "/" + path.get("value").orElseThrow())
                .reduce("", String::concat)
                .replaceAll("/+", "/")
                .replaceAll("\\{(\\w+)\\s*:[^}]*}", "{$1}");
    }
}
