/* A set of up to eight tasks, pieces or warps has a bit for each. */

#define COUNT(set) (((set) & 1) + ((set) >> 1 & 1) + ((set) >> 2 & 1) + ((set) >> 3 & 1) + ((set) >> 4 & 1) + \
                    ((set) >> 5 & 1) + ((set) >> 6 & 1) + ((set) >> 7))
#define OLDEST(set) ((set) & -(set))
#define FIRST(count) ((1 << (count)) - 1)
#define LEAST(a, b) ((a) - ((a) > (b)) * ((a) - (b))) /* spin takes no conditional in an argument */
