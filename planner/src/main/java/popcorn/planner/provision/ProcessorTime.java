package popcorn.planner.provision;

import java.util.List;
import java.util.function.ToDoubleFunction;
import popcorn.core.layout.Layout;
import popcorn.plan.MachineType;

/** What the planner charges a machine's processors. The simulator keeps its own account, so that each checks the other. */
public final class ProcessorTime {
    private ProcessorTime() {}

    /** The whole machine's time for a pass, and for sending its replies. */
    public static double ofPass(MachineType type, double batch, Layout layout) {
        return type.passSeconds(batch, layout)
                + type.servingCost().secondsFor(batch, batch * layout.replyBytes()) / type.cores();
    }

    /** The same for so many blocks, of so many requests, whose queries have yet to be expanded. */
    public static double ofBlocks(MachineType type, double blocks, double requests, Layout layout) {
        return type.passSeconds(blocks, requests, layout)
                + type.expansionSeconds(requests, layout)
                + type.servingCost().secondsFor(blocks, blocks * layout.replyBytes()) / type.cores();
    }

    /** The share of a machine that goes to taking viewers in, at each collection's rate. Each comes to every machine of its lane. */
    public static double shareOfArrivals(
            MachineType type, List<Pyramid> pyramids, ToDoubleFunction<Pyramid> perSecond) {
        double seconds = 0;
        for (Pyramid pyramid : pyramids) {
            seconds += perSecond.applyAsDouble(pyramid)
                    * (type.servingCost().viewerSeconds() + type.expansionSeconds(1, pyramid.layout()));
        }
        return seconds / type.cores();
    }
}
