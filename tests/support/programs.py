"""Small random programs over the types and operators that the compiler accepts, and inputs for them."""

import math
import re

import numpy as np
from hypothesis import strategies as st

# A capital letter stands for an expression of that type: Boolean, Integer, Float, Number (either of the last two),
# Scalar (any of those), arrays of each (Mask, Wholes, Vector, Array), and lists (List of floats, Keys that are whole).
LEAVES = {
    "B": "p; q; m[0]; True", "I": "i; j; w[1]; u[0]; (2); (-3)", "F": "x; y; v[2]; z[0]; 0.5; (-2.0)",
    "M": "m; (v > 0)", "W": "w; u", "V": "v; z", "L": "reals", "K": "wholes",
}  # fmt: skip
UNIONS = {"N": "IF", "S": "BIF", "A": "MWV"}
ARITHMETIC, BITS, ORDERS = "+ - * // % **", "& | ^ << >>", "< <= == != >= >"


def _each(template, words):
    return "; ".join(template.replace("@", each) for each in words.split())


OPERATORS = {
    "B": f"""{_each("S @ S", ORDERS)}; {_each("B @ B", "& | ^ and or")}; not S; N < N <= N; bool(S); I in K; N in K;
        N in table; N in (1, 2); B is True; (I, F) < (I, F)""",
    "I": f"""{_each("I @ I", f"{ARITHMETIC} {BITS} and or")}; {_each("B @ B", "+ - *")}; I + B; B * I; -I; ~I; -B; ~B;
        +I; abs(I); abs(B); int(S); round(N); min(I, I); sum(K); K[I]; W[I]; W[B]; table[I]; table.get(N, N); pow(I, I);
        I if B else I; S if B else S; np.int8(I) + np.int8(I)""",
    "F": f"""{_each("F @ N", ARITHMETIC)}; {_each("I @ F", ARITHMETIC)}; S / S; -F; abs(F); float(S); min(F, F);
        max(N, F); max(L); round(F, 1); I ** -2; F or F; math.log(N); B * B * F; np.float32(F) * F""",
    "M": f"{_each('A @ S', '< ==')}; {_each('M @ M', '& | ^ +')}; ~M",
    "W": f"{_each('W @ I', '+ * // % &')}; W - W; W ** W; W ** 2; W >> 1; ~W; M + I; (M + M) * I; M ** 2",
    "V": f"{_each('V @ S', '+ * / // % **')}; A - V; A / A; M * M * F; -V; np.sqrt(A); W.astype(np.uint8) / 2",
    "L": "L + L; [F, N]; [e * F for e in K]",
    "K": "K * 2; list(table); list(set(K)); list({e: 0 for e in K})",
}  # fmt: skip
FUNCTIONS = {
    "B": f"""{_each("@(A)", "np.any np.all any all")}; all(K); math.isnan(F); math.isinf(N); max(B, B); M.max(); N in A;
        N in range(3); K == K; L == K; np.array_equal(A, A); np.allclose(V, A); math.isclose(N, N); np.isclose(N, N);
        np.add(B, B); np.logical_not(S); S in (0.5, 2)""",
    "I": f"""{_each("math.@(N)", "floor ceil trunc")}; {_each("np.@(W)", "sum prod max ptp")}; max(I, I, I); max(K);
        {_each("np.@(A)", "argmax argmin count_nonzero")}; len(L); M.sum(); sum(M); sum(W); sum(K, I); divmod(I, I)[1];
        {_each("np.@(I)", "sign abs square floor negative")}; {_each("np.@(I, I)", "mod floor_divide power gcd")};
        K.count(N); K.index(I); np.searchsorted(np.sort(V), N); W.dot(W); M.dot(M); M.dot(W); math.gcd(I, I);
        np.int64(S); round(I, 1); I.bit_length(); max(range(3), key=lambda e: v[e]); np.trace(np.outer(M, M));
        np.clip(I, I, I); sum([B, B]); sum((B, I)); np.sum([B, B]); len(range(I % 9, I % 7, I))""",
    "F": f"""{_each("@(V)", "min max sum")}; sum(L); min(F, N, F); min(L, key=abs); V.dot(A); np.linalg.norm(A);
        {_each("np.@(A)", "sum min max mean std median nanmax nansum nanmean average")}; np.percentile(V, 30);
        {_each("math.@(N)", "sqrt exp acos sin tanh log1p fabs erf lgamma")}; np.interp(F, [0.0, 1, 2], V);
        {_each("math.@(N, N)", "pow copysign hypot atan2 fmod log")}; {_each("np.@(S)", "sqrt floor float64 sign")};
        {_each("np.@(F, N)", "maximum fmin mod power divide logaddexp")}; np.round(F, 2); divmod(F, N)[0];
        np.clip(F, N, N); np.mean(K)""",
    "M": f"""A >= A; M & B; M * M; {_each("np.@(A)", "isnan isfinite logical_not")}; np.isin(A, A); np.isclose(A, A);
        {_each("np.@(M, M)", "add multiply maximum logical_xor")}; np.diff(M); np.abs(M); A.astype(bool); np.sort(M)""",
    "W": f"""{_each("W @ W", "// % ^ <<")}; -W; abs(W); M * W; np.where(M, I, W); M.astype(int); V.astype(int);
        {_each("np.@(W)", "floor round sign square cumsum cumprod diff unique sort reciprocal")}; np.cumsum(M);
        {_each("np.@(W, I)", "maximum fmod append full_like")}; np.argsort(V, kind='stable'); np.argsort(A);
        np.flatnonzero(A); np.bincount(W % 4); np.roll(W, I % 9); np.clip(W, I, I); np.full_like(W, F);
        np.digitize(V, [0.0, 1]); np.array([I, B, I]); np.arange(I % 5); np.concatenate([W, M])""",
    "V": f"""{_each("A @ V", "/ ** % //")}; F * A; V[::-1]; V[M]; V[W]; V[I:I]; np.where(M, A, F); np.array([F, N, S]);
        {_each("np.@(A)", "exp log tanh")}; {_each("np.@(V)", "sign round ceil sort unique cumsum nan_to_num diff")};
        {_each("np.@(V, A)", "minimum fmax copysign append")}; np.clip(A, F, F); np.round(V, 1); np.full(3, x);
        np.maximum.accumulate(V); np.outer(A, V).sum(axis=0); np.linspace(F, N, 3); np.convolve(V, A); L * V""",
    "L": "sorted(L); sorted(V, reverse=B); [e for e in L if e > F]; list(V); L[I:]; L[::I]; L + K; list(map(abs, L))",
    "K": """sorted(K, key=lambda e: e % 2, reverse=B); sorted(table); list(table.values()); list(range(I % 5, 3));
        W.tolist(); K * (I % 3); list(reversed(K))""",
}  # fmt: skip
STATEMENTS = f"""{_each("a = I | a @= I | return a", f"{ARITHMETIC} / << >>")};
    {_each("a = F | a @= S | return a", "+ // % **")}; a = B | a += B | return a; a = B | a ^= B | return a;
    v /= A | return v; w *= S | return w; m += M | return m; m &= M | return m; v += v[::-1] | return v;
    w[I] = S | return w; w[0] += F | return w; wholes.append(S) | return wholes; wholes[0] = S | return wholes;
    table[N] = S | return list(table.values()); del table[2] | table[I] = I | table[2] = I | return list(table)"""
RARER_STATEMENTS = """w[1:] += w[:-1] | return w; v[1:] = v[:-1] | return v; a = v | a -= N | return v;
    a = np.outer(v, z) | a += a.T | return a; v[M] = S | return v; m[1] = S | return m; v[w % 3] += V | return v;
    v **= A | return v; w //= W | return w; w[:] = V | return w; w[M] = F | return w; w.fill(F) | return w;
    v[w % 3] = v | return v; wholes.insert(I, N) | return wholes; wholes.extend(L) | return wholes;
    reals += K | return reals; reals.sort(key=abs) | return reals; wholes.remove(N) | return wholes;
    a = 0 | for e in A: a += e | return a; table.setdefault(I, N) | table.pop(I, N) | return list(table.values());
    a = {I: N, 5: N} | return list(a.values()); np.add.at(w, u % 3, N) | return w;
    a, b = I, F | a, b = b, a | return a"""


def _split(text):
    return [each.strip() for each in text.split(";")]


def _roots(forms, statements):
    returns = [f"return {each}" for text in forms.values() for each in _split(text)]
    return returns + [each.replace(" | ", "\n") for each in _split(statements)]


COMMON, RARER = _roots(OPERATORS, STATEMENTS), _roots(FUNCTIONS, RARER_STATEMENTS)
PARAMETERS = "p, q, i, j, x, y, m, w, u, v, z, reals, wholes, table"


@st.composite
def filled(draw, form, depth):
    """The form, with each capital replaced by an expression that is at most that deep."""

    def expression(found):
        kind = draw(st.sampled_from(UNIONS.get(found[0], found[0])))
        if depth and draw(st.booleans()):
            inner = draw(st.sampled_from(_split(f"{OPERATORS[kind]}; {FUNCTIONS[kind]}")))
            return f"({draw(filled(inner, depth - 1))})"
        return draw(st.sampled_from(_split(LEAVES[kind])))

    return re.sub(r"\b[A-Z]\b(?<!\.T)", expression, form)


_WHOLE = st.integers(-4, 4) | st.sampled_from([7, 64, 70, -100, 2**31, 2**53 + 1, 2**62, 2**63 - 1, 1 - 2**63])
_REAL = st.integers(-12, 12).map(lambda n: n / 4) | st.sampled_from(
    [0.0, -0.0, 0.15, 2.675, 1e300, -1e-300, 2.0**53, math.inf, -math.inf, math.nan]
)


def _three(entries):
    return st.lists(entries, min_size=3, max_size=3)


INPUTS = st.tuples(
    *(each for each in (st.booleans(), _WHOLE, _REAL) for _ in range(2)),
    *(_three(each).map(np.array) for each in (st.booleans(), _WHOLE, _WHOLE, _REAL, _REAL)),
    _three(_REAL),
    _three(_WHOLE),
    st.permutations([2, 0, -3, 1]).map(lambda keys: {key: 10 * key for key in keys}),
)
