package dev.sluice.server.http;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;

/**
 * Removes from the OpenAPI schema of each record the properties that SmallRye derives from {@code getX()} and
 * {@code isX()} methods. The responses do not contain them: see {@link RestMapperCustomizer}.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class RecordSchemaFilter implements OASFilter {
    private static final Pattern GETTER_PREFIX = Pattern.compile("^(?:get|is)(?=[A-Z])");

    private final IndexView index;

    public RecordSchemaFilter(IndexView index) {
        this.index = index;
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        Map<String, Schema> schemas = document.getComponents().getSchemas();
        index.getKnownClasses().stream()
                .filter(ClassInfo::isRecord)
                .forEach(type -> schemas.forEach((name, schema) -> {
                    if (isSchemaOf(type, name, schema)) {
                        findGetterProperties(type).forEach(schema::removeProperty);
                    }
                }));
    }

    /**
     * Returns whether {@code schema} describes {@code type}. SmallRye names a schema after its class, and appends type
     * arguments or a number that makes the name unique.
     */
    private static boolean isSchemaOf(ClassInfo type, String schemaName, Schema schema) {
        if (!schemaName.startsWith(type.simpleName()) || schema.getProperties() == null) {
            return false;
        }
        Set<String> properties = schema.getProperties().keySet();
        return type.recordComponents().stream()
                .filter(component -> !component.accessor().hasAnnotation(JsonIgnore.class))
                .allMatch(component -> properties.contains(component.name()));
    }

    private static List<String> findGetterProperties(ClassInfo type) {
        return type.methods().stream()
                .filter(method -> method.parametersCount() == 0 && !method.hasAnnotation(JsonProperty.class))
                .map(MethodInfo::name)
                .filter(GETTER_PREFIX.asPredicate())
                .map(name -> GETTER_PREFIX.matcher(name).replaceFirst(""))
                .map(name -> Character.toLowerCase(name.charAt(0)) + name.substring(1))
                .filter(name -> type.recordComponent(name) == null)
                .toList();
    }
}
