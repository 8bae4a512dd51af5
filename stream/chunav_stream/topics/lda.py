"""Gensim's online LDA, with our E-step. Importing gensim takes most of a second."""

from gensim.models.ldamodel import LdaModel, LdaState
from scipy.sparse import csr_array

from chunav_stream.topics.inference import WORD_PRIOR, Floats, infer, term_weights
from chunav_stream.topics.vocabulary import Vocabulary


class OnlineLda(LdaModel):
    """Its first E-step goes by `guess`, topic by term.

    `openness` is the background's part in each topic, through which a topic takes up new terms.
    """

    def __init__(
        self, vocabulary: Vocabulary, guess: Floats, uses: Floats, openness: float
    ) -> None:
        words = dict(enumerate(vocabulary.keys))
        super().__init__(id2word=words, num_topics=len(guess), eta=WORD_PRIOR, random_state=0)
        self._scripts, self._uses, self._openness = vocabulary.scripts, uses, openness
        self.state.sstats[:] = guess
        self.sync_state()

    def sync_state(self, current_Elogbeta: Floats | None = None) -> None:
        self.expElogbeta = term_weights(self.state.sstats, self._uses, self._scripts)
        self.expElogbeta[:-1] += self._openness * self.expElogbeta[-1]

    def inference(self, chunk: csr_array, collect_sstats: bool = False) -> tuple[Floats, Floats]:
        return infer(chunk, self.expElogbeta)

    def step(self, past: Floats, past_posts: float, posts: csr_array, readings: int) -> Floats:
        """One online step from the `past` counts, in which every post, old or new, weighs alike.

        Each reading of the posts takes the step afresh, knowing what the last one learnt.
        """
        self.state.numdocs = past_posts + posts.shape[0]
        for _ in range(readings):
            news = LdaState(self.eta, past.shape)
            self.do_estep(posts, news)
            self.state.sstats[:] = past * (self.state.numdocs / max(past_posts, 1))
            self.do_mstep(posts.shape[0] / self.state.numdocs, news)
        return self.state.sstats
