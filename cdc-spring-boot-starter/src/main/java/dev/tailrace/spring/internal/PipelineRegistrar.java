package dev.tailrace.spring.internal;

import dev.tailrace.spring.internal.config.Configuration;
import dev.tailrace.spring.internal.lifecycle.PipelineBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines the bean {@code NAMEPipeline} for each pipeline, with its name as a qualifier. */
final class PipelineRegistrar implements ImportBeanDefinitionRegistrar {
    static final String STARTER = "tailraceStarter";

    private final Environment environment;

    PipelineRegistrar(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (String name : new Configuration(environment).pipelines()) {
            AbstractBeanDefinition definition = BeanDefinitionBuilder.rootBeanDefinition(PipelineBean.class)
                    .addConstructorArgValue(name)
                    .addConstructorArgReference(STARTER)
                    .getBeanDefinition();
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
            registry.registerBeanDefinition(name + "Pipeline", definition);
        }
    }
}
