"""The proved bounds of the built-in learners. The constants are for the algorithms as shipped."""

from arena import Theorem
from proofs_check.proofs import banditron, exp3, exp4, folklore, gaptron, linear, newtron, ogd, perceptron, soba

_D = {"D": "2*(B*X)^2"}
_GAPTRON = {"hinge": "(K*X)^2/(2*(K - 1))", "smooth_hinge": "2*K*X^2", "logistic": "K*X^2/log(2)"}
_LEAST = {"least": "exp(-sqrt(2)*alpha*B*X)/K"}
_FOLKLORE = {"c": "1/(2 + 2*B*X + log(K))", "R": "(1 + c*X^2/(2*ridge))/(4*c)*K*n*log(1 + c*X^2*T/(ridge*K*n))"}

THEOREMS = (
    Theorem(
        name="perceptron", learner="perceptron", regret="surrogate", feedback="full", holds="path",
        bound="D + sqrt(L*D)", where=_D, lemmas=perceptron.LEMMAS,
    ),
    Theorem(
        name="ogd", learner="ogd", regret="convex", loss="own", feedback="full", holds="path",
        bound="B^2/(2*eta) + eta*X^2*T", parameters={"ball": "frobenius"}, lemmas=ogd.LEMMAS,
    ),
    Theorem(
        name="ogd_rows", learner="ogd", regret="convex", loss="own", ball="rows", feedback="full", holds="path",
        bound="K*B^2/(2*eta) + eta*X^2*T", parameters={"ball": "rows"}, lemmas=ogd.LEMMAS,
    ),
    Theorem(
        name="softmax", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1/least - 1)/2", where=_LEAST,
        parameters={"project": True, "mix": False}, assumes=["gamma == 0"],
    ),
    Theorem(
        name="softmax_mixed", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1 + K/gamma)/2", assumes=["gamma > 0"],
    ),
    Theorem(
        name="banditron", learner="banditron", regret="surrogate",
        bound="gamma*T + 3*max(K*D/gamma, sqrt(D*gamma*T)) + sqrt(K*D*L/gamma)", where=_D, assumes=["gamma <= 1/2"],
        lemmas=banditron.LEMMAS,
    ),
    Theorem(
        name="exp4", learner="exp4", regret="zero_one",
        bound="log(N)/eta + eta*K*T/2", parameters={"ix": False}, assumes=["gamma == 0"], lemmas=exp4.LEMMAS,
    ),
    Theorem(
        name="exp4_ix", learner="exp4", regret="zero_one", holds="high_probability",
        bound="(2*log(N) + log(2/delta))/eta + eta*K*T + log(2/delta)", parameters={"ix": True},
        assumes=["eta == 2*gamma"], lemmas=exp4.LEMMAS,
    ),
    Theorem(
        name="newtron", learner="newtron", regret="convex", loss="own",
        bound="ridge*B^2/2 + K*n*Lambda/(2*beta*pi) + excess*T",
        where=_LEAST | {
            "pi": "(1 - gamma)*least + gamma/K",
            "Lambda": "log(1 + 3*beta*X^2*T/(ridge*K*n))",
            "excess": "6*(B*X)^2*max(0, beta - (1 - gamma)*alpha*least)",
        },
        parameters={"diagonal": False}, assumes=["gamma <= 1/2"], lemmas=newtron.LEMMAS,
    ),
    Theorem(
        name="soba", learner="soba", regret="surrogate", loss="mixed_hinge:eta={h}",
        bound="a*h*B^2/(2 - h) + K^2*n*Lambda/(gamma*h*(2 - h)) + gamma*T",
        where={"h": "min(1, 2/(1 + 2*X*B))", "Lambda": "log(1 + 2*X^2*T/(a*K*n))"},
        parameters={"diagonal": False}, lemmas=soba.LEMMAS,
    ),
    Theorem(
        name="folklore_full", learner="folklore", regret="log_loss", loss="log", ball="rows", feedback="full",
        holds="path", bound="ridge*K*B^2 + R", where=_FOLKLORE, assumes=["gamma == 0"], lemmas=folklore.LEMMAS,
    ),
    Theorem(
        name="folklore", learner="folklore", regret="surrogate", loss="log",
        bound="K*(ridge*B^2 + R)/gamma + gamma*T", where=_FOLKLORE,
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}", learner="gaptron", regret="surrogate", loss="own",
            bound="B^2/(2*eta) + gamma*T*(K - 1)/K", where={"C": constant},
            parameters={"loss": loss}, assumes=["eta <= gamma/(2*C*K)"], lemmas=gaptron.BANDIT,
        )
        for loss, constant in _GAPTRON.items()
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}_full", learner="gaptron", regret="surrogate", loss="own", feedback="full",
            holds="path", bound="B^2/(2*eta)", where={"C": constant},
            parameters={"loss": loss}, assumes=["gamma == 0", "eta <= 1/(2*C)"], lemmas=gaptron.FULL,
        )
        for loss, constant in _GAPTRON.items()
    ),
    Theorem(
        name="ova_perceptron", learner="ova_perceptron", regret="zero_one", adversary="oblivious",
        bound="(K - 1)*4*X^2/g^2", assumes=["g > 0"],
    ),
    Theorem(
        name="squarecb", learner="squarecb", regret="zero_one", adversary="realisable",
        bound="gamma*R/4 + 2*(K - 1)*T/gamma", where={"R": "ridge*B^2 + K*n*log(1 + X^2*T/(ridge*K*n))"},
        parameters={"oracle": "ridge", "schedule": "theorem"},
    ),
    *(
        Theorem(
            name=f"gappletron_{loss}_{feedback}", learner="gappletron", regret="surrogate", loss="own",
            feedback=feedback, bound="B^2/(2*eta) + gamma*T", where={"H": smoothness, "rho": domination},
            parameters={"loss": loss}, assumes=["eta <= gamma/(K*H*rho)"],
        )
        for loss, smoothness in (("smooth_hinge", "4*X^2"), ("logistic", "X^2/log(2)"))
        for feedback, domination in (("bandit", "K"), ("revealing_action", "1"))
    ),
    Theorem(
        name="exp3", learner="exp3", regret="external",
        bound="log(K)/eta + eta*K*T/2", parameters={"ix": False}, assumes=["gamma == 0"], lemmas=exp3.LEMMAS,
    ),
    Theorem(
        name="exp3_ix", learner="exp3", regret="external", holds="high_probability",
        bound="(2*log(K) + log(2/delta))/eta + eta*K*T + log(2/delta)", parameters={"ix": True},
        assumes=["eta == 2*gamma"], lemmas=exp3.LEMMAS,
    ),
    Theorem(
        name="exp3g_revealing_action", learner="exp3g", regret="external", feedback="revealing_action",
        bound="log(K)/eta + eta*T/(2*gamma) + gamma*T", assumes=["K >= 3"],
    ),
    Theorem(
        name="scrible", learner="scrible", regret="external",
        bound="theta*log(T)/eta + eta*d^2*T + 2", assumes=["eta*d <= 1/2"], lemmas=linear.SCRIBLE,
    ),
    *(
        Theorem(
            name=f"geometric_hedge_{explore}", learner="geometric_hedge", regret="external",
            bound="log(N)/eta + eta*d*T + 2*gamma*T", parameters={"explore": explore},
            assumes=[f"eta*{reach} <= gamma"], lemmas=linear.GEOMETRIC_HEDGE,
        )
        for explore, reach in (("spanner", "d^2"), ("design", "d"))
    ),
)  # fmt: skip
