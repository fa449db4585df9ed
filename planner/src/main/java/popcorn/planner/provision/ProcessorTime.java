package popcorn.planner.provision;

import popcorn.core.layout.Layout;
import popcorn.plan.MachineType;

/** What the planner charges a machine's processors. The simulator keeps its own account, so that each checks the other. */
public final class ProcessorTime {
    private ProcessorTime() {}

    /** The whole machine's time for a pass, and for sending its replies. */
    public static double ofPass(MachineType type, double batch, Layout layout) {
        return type.xorSeconds(batch, (double) layout.sliceBytes())
                + type.servingCost().secondsFor(batch, batch * layout.replyBytes()) / type.cores();
    }

    /** The share of a machine that goes to taking viewers in. Each comes to every machine of its lane. */
    public static double shareOfArrivals(MachineType type, double perSecond) {
        return perSecond * type.servingCost().viewerSeconds() / type.cores();
    }
}
