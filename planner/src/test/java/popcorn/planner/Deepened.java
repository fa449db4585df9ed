package popcorn.planner;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** For a property that plans a whole service in each try. Its tries are multiplied by the depth, as CONTRIBUTING.md explains. */
public final class Deepened implements AroundPropertyHook {
    private static final int DEPTH = Integer.getInteger("popcorn.depth");

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        context.attributes().setTries(DEPTH * context.attributes().tries().orElseThrow());
        return property.execute();
    }
}
