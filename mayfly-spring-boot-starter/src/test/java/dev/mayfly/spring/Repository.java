package dev.mayfly.spring;

import java.util.List;
import java.util.Map;
import org.springframework.cache.annotation.Cacheable;

/** A cached method whose type is known only in a subclass. */
abstract class Repository<T> {
  @Cacheable(cacheNames = "lists", key = "#id")
  public Map<Long, List<T>> grouped(long id, Map<Long, List<T>> result) {
    return result;
  }
}
