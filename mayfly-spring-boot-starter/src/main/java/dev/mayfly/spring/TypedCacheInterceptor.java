package dev.mayfly.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.MethodClassKey;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/**
 * Tells each cache the return type of the method that it serves. Spring asks a cache for a value
 * without naming a type, which is why other caches store class names with their data.
 */
@SuppressWarnings("serial") // Like its superclass, it holds beans and is never serialized.
final class TypedCacheInterceptor extends CacheInterceptor {
  private static final TypeFactory TYPES = TypeFactory.createDefaultInstance();

  private final Map<MethodClassKey, JavaType> valueTypes = new ConcurrentHashMap<>();

  /** Puts this interceptor in the place of Spring's, with the same settings. */
  static final class Installer implements BeanPostProcessor, BeanFactoryAware, PriorityOrdered {
    private @Nullable BeanFactory beanFactory;

    /** Spring makes its interceptor before the post-processors that have no priority. */
    @Override
    public int getOrder() {
      return LOWEST_PRECEDENCE;
    }

    @Override
    public void setBeanFactory(BeanFactory beanFactory) {
      this.beanFactory = beanFactory;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
      if (bean.getClass() != CacheInterceptor.class) {
        return bean;
      }
      var original = (CacheInterceptor) bean;
      var typed = new TypedCacheInterceptor();
      typed.configure(
          original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
      typed.setCacheOperationSource(original.getCacheOperationSource());
      typed.setBeanFactory(requireNonNull(beanFactory));
      return typed;
    }
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> call, CacheResolver resolver) {
    boolean cacheable = call.getOperation() instanceof CacheableOperation;
    return super.getCaches(call, resolver).stream()
        .map(
            cache ->
                cache instanceof MayflyCache ours
                    ? ours.forCall(valueType(call), cacheable)
                    : cache)
        .toList();
  }

  private JavaType valueType(CacheOperationInvocationContext<CacheOperation> call) {
    Class<?> target = AopProxyUtils.ultimateTargetClass(call.getTarget());
    return valueTypes.computeIfAbsent(
        new MethodClassKey(call.getMethod(), target),
        absent -> {
          Method method = AopUtils.getMostSpecificMethod(call.getMethod(), target);
          return cachedPart(ResolvableType.forMethodReturnType(method, target));
        });
  }

  /** Spring caches what is inside an Optional, a future or a publisher. */
  private static JavaType cachedPart(ResolvableType returned) {
    Class<?> raw = returned.toClass();
    ReactiveAdapter reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw);
    if (reactive != null && reactive.isMultiValue()) {
      return TYPES.constructCollectionType(List.class, jackson(returned.getGeneric()));
    }
    boolean wrapped = reactive != null || raw == Optional.class || raw == CompletableFuture.class;
    return jackson(wrapped ? returned.getGeneric() : returned);
  }

  private static JavaType jackson(ResolvableType type) {
    Class<?> raw = type.toClass();
    if (type.isArray()) {
      return TYPES.constructArrayType(jackson(type.getComponentType()));
    }
    // The parameters of a raw type may refer to themselves, as in Enum<E extends Enum<E>>.
    if (!type.hasGenerics() || type.getType() instanceof Class) {
      return TYPES.constructType(raw == void.class ? Object.class : raw);
    }
    return TYPES.constructParametricType(
        raw,
        Arrays.stream(type.getGenerics())
            .map(TypedCacheInterceptor::jackson)
            .toArray(JavaType[]::new));
  }
}
