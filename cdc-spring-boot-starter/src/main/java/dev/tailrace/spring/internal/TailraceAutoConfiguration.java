package dev.tailrace.spring.internal;

import dev.tailrace.spring.internal.config.Configuration;
import dev.tailrace.spring.internal.lifecycle.PipelineBean;
import dev.tailrace.spring.internal.lifecycle.PipelineStarter;
import dev.tailrace.spring.internal.listener.ListenerMethods;
import dev.tailrace.spring.internal.observation.PipelineMeters;
import dev.tailrace.spring.internal.observation.PipelinesHealth;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Runs the pipelines under {@code tailrace.pipelines}. */
@AutoConfiguration
@Import({
    PipelineRegistrar.class,
    TailraceAutoConfiguration.Health.class,
    TailraceAutoConfiguration.OlderHealth.class,
    TailraceAutoConfiguration.Metrics.class
})
public final class TailraceAutoConfiguration {
    @Bean
    Configuration tailraceConfiguration(Environment environment) {
        return new Configuration(environment);
    }

    @Bean
    ListenerMethods tailraceListenerMethods(ConfigurableListableBeanFactory beans, Configuration configuration) {
        return new ListenerMethods(beans, configuration);
    }

    @Bean(PipelineRegistrar.STARTER)
    PipelineStarter tailraceStarter(ApplicationContext context, Configuration configuration, ListenerMethods methods) {
        return new PipelineStarter(context, configuration, methods);
    }

    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnEnabledHealthIndicator("tailrace")
    static final class Health {
        @Bean
        @ConditionalOnMissingBean(name = "tailraceHealthIndicator")
        PipelinesHealth tailraceHealthIndicator(ObjectProvider<PipelineBean> pipelines) {
            return new PipelinesHealth(pipelines.stream().toList());
        }
    }

    /** Pipelines run on Spring Boot 3, whose health would stay up after one has failed. */
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnMissingClass("org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnBooleanProperty(name = "management.health.tailrace.enabled", matchIfMissing = true)
    @Lazy(false)
    static final class OlderHealth {
        OlderHealth() {
            LoggerFactory.getLogger(TailraceAutoConfiguration.class)
                    .warn("Tailrace's health indicator needs Spring Boot 4. Give the application one that asks"
                            + " Pipeline.isHealthy(), and set management.health.tailrace.enabled to false.");
        }
    }

    @ConditionalOnClass(MeterRegistry.class)
    @ConditionalOnBooleanProperty(name = "tailrace.metrics.enabled", matchIfMissing = true)
    static final class Metrics {
        @Bean
        PipelineMeters tailraceMeters(ObjectProvider<MeterRegistry> registry) {
            return new PipelineMeters(registry);
        }
    }
}
