package dev.mayfly.spring;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import org.springframework.cache.interceptor.SimpleKey;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Turns Spring's keys into text. {@code toString} will not do: it may hold an address or leave out
 * a field, and gives ("a, b", "c") and ("a", "b, c") the same text.
 */
final class CacheKeys {
  private static final JsonMapper FIELDS =
      JsonMapper.builder()
          .changeDefaultVisibility(
              visible -> visible.with(Visibility.NONE).withFieldVisibility(Visibility.ANY))
          .enable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .build();

  private CacheKeys() {}

  static String text(Object key) {
    if (key instanceof CharSequence || key instanceof Number) {
      return key.toString();
    }
    var tree = FIELDS.valueToTree(key);
    if (key instanceof SimpleKey) {
      return tree.required("params").toString();
    }
    return tree.isString() ? tree.asString() : tree.toString();
  }
}
