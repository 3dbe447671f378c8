/* Cycles are doubles here, which hold them exactly, and a request that never comes is infinite. A
 * server's queues are in the order of their ranks. */
#include "analyses/clock/lanes.h"

#include "base/cpus.h"

#include <math.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>

enum { WIDTH = 4, MOST_QUEUES = 64 };

typedef struct {
    bm_queue_reader reader;
    double rest, late_ps, late_request_ps;
} master;

/* One vector's replays of one server. */
typedef struct {
    __m256d requests[MOST_QUEUES];
    __m256d before_ps, period_ps, cycles_per_ps;
    __m256d end, owner, last_turn;
    master masters[MOST_QUEUES][WIDTH];
} lanes;

bool bm_lanes_can_replay(const bm_demand *demand)
{
    bool can = bm_cpu_has_avx2() && demand->end_ps / demand->period_ps < 0x1p44;
    for (size_t i = 0; i < demand->queue_count; i++)
        can &= !demand->queues[i].dependent;
    for (size_t i = 0; i < demand->server_count; i++)
        can &= demand->servers[i].queue_count <= MOST_QUEUES;
    return can;
}

BM_AVX2 BM_INLINE __m256d each(double value)
{
    return _mm256_set1_pd(value);
}

BM_AVX2 BM_INLINE __m256d choose(__m256d condition, __m256d chosen, __m256d otherwise)
{
    return _mm256_blendv_pd(otherwise, chosen, condition);
}

#define COMPARE(a, relation, b) _mm256_cmp_pd(a, b, _CMP_##relation##_OQ)
#define GATHER(of, masters)                                                                        \
    _mm256_setr_pd(of((masters)[0]), of((masters)[1]), of((masters)[2]), of((masters)[3]))
#define REQUEST_PS(m) ((m)->reader.tenure ? (m)->reader.tenure->request_ps : INFINITY)
#define FINISH_PS(m) (m)->reader.tenure->finish_ps
#define LENGTH(m) (double)((m)->reader.tenure->end - (m)->reader.tenure->start)
#define LATE_PS(m) (m)->late_ps
#define REST(m) (m)->rest

BM_AVX2 BM_INLINE __m256d cycle_that_sees(const lanes *l, __m256d time_ps)
{
    const __m256d cycles = _mm256_mul_pd(_mm256_sub_pd(time_ps, l->before_ps), l->cycles_per_ps);
    return _mm256_floor_pd(_mm256_max_pd(_mm256_add_pd(cycles, each(BM_EDGE_NUDGE)), each(0)));
}

/* Sets the owner, and returns the cycle in which its tenure starts. */
BM_AVX2 BM_INLINE __m256d grant(lanes *l, const bm_server *rules, size_t count)
{
    const __m256d never = each(INFINITY), delay = each((double)rules->delay_cycles),
                  all = each((double)count);
    __m256d first = l->requests[0];
    BM_UNROLL
    for (size_t i = 1; i < count; i++)
        first = _mm256_min_pd(first, l->requests[i]);
    __m256d start = _mm256_max_pd(_mm256_add_pd(first, delay),
                                  _mm256_add_pd(l->end, each((double)rules->dead_cycles)));
    const __m256d by = rules->policy.kind == BM_FIRST_COME ? first : _mm256_sub_pd(start, delay);
    __m256d place = never, others = never, rank = each(0);
    BM_UNROLL
    for (size_t i = 0; i < count; i++, rank = _mm256_add_pd(rank, each(1))) {
        const __m256d own =
            _mm256_add_pd(rank, _mm256_and_pd(COMPARE(rank, LE, l->last_turn), all));
        place = _mm256_min_pd(place, choose(COMPARE(l->requests[i], LE, by), own, never));
        if (rules->keeps_grant)
            others =
                _mm256_min_pd(others, choose(COMPARE(rank, EQ, l->owner), never, l->requests[i]));
    }
    __m256d winner = _mm256_sub_pd(place, _mm256_and_pd(COMPARE(place, GE, all), all));
    if (rules->keeps_grant) {
        const __m256d keeps = COMPARE(first, LT, others);
        winner = choose(keeps, l->owner, winner);
        start = choose(keeps, _mm256_max_pd(first, l->end), start);
    }
    l->owner = winner;
    l->last_turn = rules->policy.kind == BM_ROUND_ROBIN ? winner : l->last_turn;
    return start;
}

BM_AVX2 BM_INLINE void serve(lanes *l, __m256d start, size_t count)
{
    int32_t ranks[WIDTH];
    _mm_storeu_si128((__m128i *)ranks, _mm256_cvttpd_epi32(l->owner));
    master *const owners[WIDTH] = {&l->masters[ranks[0]][0], &l->masters[ranks[1]][1],
                                   &l->masters[ranks[2]][2], &l->masters[ranks[3]][3]};
    l->end = _mm256_add_pd(start, GATHER(LENGTH, owners));
    const __m256d end_ps = _mm256_add_pd(l->before_ps, _mm256_mul_pd(l->end, l->period_ps));
    const __m256d behind_ps = _mm256_sub_pd(end_ps, GATHER(FINISH_PS, owners));
    const int later = _mm256_movemask_pd(COMPARE(behind_ps, GT, GATHER(LATE_PS, owners)));
    if (BM_UNLIKELY(later)) {
        double behinds_ps[WIDTH];
        _mm256_storeu_pd(behinds_ps, behind_ps);
        for (unsigned i = 0; i < WIDTH; i++) {
            if (later >> i & 1) {
                owners[i]->late_ps = behinds_ps[i];
                owners[i]->late_request_ps = owners[i]->reader.tenure->request_ps;
            }
        }
    }
    BM_UNROLL
    for (unsigned i = 0; i < WIDTH; i++)
        bm_queue_next(&owners[i]->reader);
    const __m256d next = _mm256_max_pd(cycle_that_sees(l, GATHER(REQUEST_PS, owners)),
                                       _mm256_add_pd(l->end, GATHER(REST, owners)));
    __m256d rank = each(0);
    BM_UNROLL
    for (size_t i = 0; i < count; i++, rank = _mm256_add_pd(rank, each(1)))
        l->requests[i] = choose(COMPARE(rank, EQ, l->owner), next, l->requests[i]);
}

BM_AVX2 static void start_lanes(lanes *l, const bm_demand *demand, const bm_server *rules,
                                const double *periods_ps)
{
    double before_ps[WIDTH];
    for (unsigned i = 0; i < WIDTH; i++)
        before_ps[i] = bm_replay_first_edge_ps(demand, periods_ps[i]);
    l->before_ps = _mm256_loadu_pd(before_ps);
    l->period_ps = _mm256_loadu_pd(periods_ps);
    l->cycles_per_ps = _mm256_div_pd(each(1), l->period_ps);
    l->end = each((double)-rules->dead_cycles);
    l->owner = each(-1);
    const bm_policy *policy = &rules->policy;
    l->last_turn =
        each(policy->kind == BM_ROUND_ROBIN ? (double)policy->rank[policy->first] - 1 : -1);
    for (size_t i = 0; i < rules->queue_count; i++) {
        const master own = {bm_queue_read(demand, &rules->queues[i]),
                            (double)rules->queues[i].rest_cycles, -INFINITY, 0};
        for (unsigned lane = 0; lane < WIDTH; lane++)
            l->masters[policy->rank[i]][lane] = own;
        l->requests[policy->rank[i]] = cycle_that_sees(l, each(REQUEST_PS(&own)));
    }
}

/* Every lane serves every tenure, so they all end together. Two vectors hide each other's waits. */
BM_AVX2 BM_INLINE void serve_all(lanes both[2], bm_server rules, size_t count)
{
    for (uint64_t i = 0; i < rules.tenures; i++) {
        const __m256d start = grant(&both[0], &rules, count),
                      other = grant(&both[1], &rules, count);
        serve(&both[0], start, count);
        serve(&both[1], other, count);
    }
}

/* With one queue, and no grant to keep, every lane is at the same tenure. */
BM_AVX2 static void serve_in_order(lanes both[2], const bm_server *rules)
{
    const __m256d delay = each((double)rules->delay_cycles),
                  dead = each((double)rules->dead_cycles);
    const __m256d rest = each((double)rules->queues->rest_cycles);
    __m256d end[2], rested[2], late_ps[2], late_request_ps[2];
    for (unsigned half = 0; half < 2; half++) {
        end[half] = both[half].end;
        rested[half] = late_request_ps[half] = each(0);
        late_ps[half] = each(-INFINITY);
    }
    for (bm_queue_reader reader = both->masters[0][0].reader; reader.tenure;
         bm_queue_next(&reader)) {
        const bm_tenure *tenure = reader.tenure;
        const __m256d request_ps = each(tenure->request_ps), finish_ps = each(tenure->finish_ps);
        const __m256d length = each((double)(tenure->end - tenure->start));
        BM_UNROLL
        for (unsigned half = 0; half < 2; half++) {
            const lanes *l = &both[half];
            const __m256d seen = _mm256_max_pd(cycle_that_sees(l, request_ps), rested[half]);
            end[half] = _mm256_add_pd(
                _mm256_max_pd(_mm256_add_pd(seen, delay), _mm256_add_pd(end[half], dead)), length);
            rested[half] = _mm256_add_pd(end[half], rest);
            const __m256d behind_ps = _mm256_sub_pd(
                _mm256_add_pd(l->before_ps, _mm256_mul_pd(end[half], l->period_ps)), finish_ps);
            late_request_ps[half] =
                choose(COMPARE(behind_ps, GT, late_ps[half]), request_ps, late_request_ps[half]);
            late_ps[half] = _mm256_max_pd(behind_ps, late_ps[half]);
        }
    }
    double lates_ps[BM_LANES], requests_ps[BM_LANES];
    memcpy(lates_ps, late_ps, sizeof lates_ps);
    memcpy(requests_ps, late_request_ps, sizeof requests_ps);
    for (unsigned lane = 0; lane < BM_LANES; lane++) {
        both[lane / WIDTH].masters[0][lane % WIDTH].late_ps = lates_ps[lane];
        both[lane / WIDTH].masters[0][lane % WIDTH].late_request_ps = requests_ps[lane];
    }
}

BM_AVX2 void bm_lanes_replay(const bm_demand *demand, const double periods_ps[BM_LANES],
                             bm_outcome *const outcomes[BM_LANES])
{
    for (size_t server = 0; server < demand->server_count; server++) {
        const bm_server *rules = &demand->servers[server];
        lanes both[2];
        start_lanes(&both[0], demand, rules, periods_ps);
        start_lanes(&both[1], demand, rules, periods_ps + WIDTH);
        if (rules->queue_count == 1 && !rules->keeps_grant)
            serve_in_order(both, rules);
        else if (rules->queue_count == 2)
            serve_all(both, *rules, 2);
        else if (rules->queue_count == 3)
            serve_all(both, *rules, 3);
        else
            serve_all(both, *rules, rules->queue_count);
        for (size_t i = 0; i < rules->queue_count; i++) {
            for (unsigned lane = 0; lane < BM_LANES; lane++) {
                const master *own =
                    &both[lane / WIDTH].masters[rules->policy.rank[i]][lane % WIDTH];
                outcomes[lane][rules->queues - demand->queues + (ptrdiff_t)i] =
                    (bm_outcome){own->late_ps, own->late_request_ps, 0};
            }
        }
    }
}
#else
bool bm_lanes_can_replay(const bm_demand *demand)
{
    (void)demand;
    return false;
}

void bm_lanes_replay(const bm_demand *demand, const double periods_ps[BM_LANES],
                     bm_outcome *const outcomes[BM_LANES])
{
    (void)demand, (void)periods_ps, (void)outcomes;
}
#endif
