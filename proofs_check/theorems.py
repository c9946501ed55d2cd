"""The proved bounds of the built-in learners. The constants are for the algorithms as shipped."""

from arena.theorem import Theorem

_D = {"D": "2*(B*X)^2"}
_GAPTRON = {"hinge": "(K*X)^2/(2*(K - 1))", "smooth_hinge": "2*K*X^2", "logistic": "K*X^2/log(2)"}
_LEAST_P = "exp(-sqrt(2)*alpha*B*X)/K"

THEOREMS = (
    Theorem(
        name="perceptron", learner="perceptron", regret="surrogate", feedback="full", holds="path",
        bound="D + sqrt(L*D)", where=_D,
    ),
    Theorem(
        name="ogd", learner="ogd", regret="convex", loss="own", feedback="full", holds="path",
        bound="B^2/(2*eta) + eta*X^2*T", parameters={"ball": "frobenius"},
    ),
    Theorem(
        name="ogd_rows", learner="ogd", regret="convex", loss="own", ball="rows", feedback="full", holds="path",
        bound="K*B^2/(2*eta) + eta*X^2*T", parameters={"ball": "rows"},
    ),
    Theorem(
        name="softmax", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1/least - 1)/2", where={"least": _LEAST_P},
        parameters={"project": True}, assumes=["gamma == 0"],
    ),
    Theorem(
        name="softmax_mixed", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1 + K/gamma)/2", assumes=["gamma > 0"],
    ),
    Theorem(
        name="banditron", learner="banditron", regret="surrogate",
        bound="gamma*T + 3*max(K*D/gamma, sqrt(D*gamma*T)) + sqrt(K*D*L/gamma)", where=_D, assumes=["gamma <= 1/2"],
    ),
    Theorem(
        name="newtron", learner="newtron", regret="convex", loss="own",
        bound="ridge*B^2/2 + K*n*Lambda/(2*beta*pi) + 6*(B*X)^2*T*max(0, beta - (1 - gamma)*alpha*least)",
        where={
            "least": _LEAST_P,
            "pi": "(1 - gamma)*least + gamma/K",
            "Lambda": "log(1 + 3*beta*X^2*T/(ridge*K*n))",
        },
        parameters={"diagonal": False}, assumes=["gamma <= 1/2"],
    ),
    Theorem(
        name="folklore_bandit", learner="folklore", regret="surrogate", loss="log", bound="K*R/gamma + gamma*T",
        where={
            "c": "1/(2 + 2*B*X + log(K))",
            "R": "ridge*B^2 + (1 + c*X^2/(2*ridge))/(4*c)*K*n*log(1 + c*X^2*T/(ridge*K*n))",
        },
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}", learner="gaptron", regret="surrogate", loss="own",
            bound="B^2/(2*eta) + gamma*T*(K - 1)/K", where={"C": constant},
            parameters={"loss": loss}, assumes=["eta <= gamma/(2*C*K)"],
        )
        for loss, constant in _GAPTRON.items()
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}_full", learner="gaptron", regret="surrogate", loss="own", feedback="full",
            holds="path", bound="B^2/(2*eta)", where={"C": constant},
            parameters={"loss": loss}, assumes=["gamma == 0", "eta <= 1/(2*C)"],
        )
        for loss, constant in _GAPTRON.items()
    ),
)  # fmt: skip
