/*
 * A toy with the symbols by which the module knows Paraver's kernel. With -DNEWER it has more
 * virtual methods, 32-bit thread numbers, another loader, and vectors of records in place of a
 * tree.
 */
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#ifdef NEWER
using ThreadNumber = uint32_t;
#define IF_NEWER(...) __VA_ARGS__
#define GET_TYPE getRecordType
#else
using ThreadNumber = uint16_t;
#define IF_NEWER(...)
#define GET_TYPE getType
#endif

enum : uint16_t {
    STATE = 0x4,
    EVENT = 0x8,
    EMPTY = 0x10c
};
enum TWindowLevel {
    THREAD = IF_NEWER(1 +) 4
};

struct Record {
    uint16_t kind;
    double time;
    long event_type, event_value;
};

struct MemoryTrace {
    struct iterator {
        virtual ~iterator() = default;
        IF_NEWER(virtual void skip(){})
        virtual void operator--() = 0;
        virtual bool isNull() const;
        virtual iterator *clone() const = 0;
        virtual uint16_t GET_TYPE() const = 0;
        virtual double getTime() const = 0;
        virtual ThreadNumber getThread() const = 0;
        virtual long getEventValueAsIs() const = 0;
        const Record *at;
        ThreadNumber thread;
    };
};

#ifdef NEWER
struct VectorTrace {
    struct CPUIterator : MemoryTrace::iterator {
        ~CPUIterator() override;
        void operator--() override;
        bool isNull() const override;
        CPUIterator *clone() const override;
        uint16_t getRecordType() const override;
        double getTime() const override;
        ThreadNumber getThread() const override;
        long getEventValueAsIs() const override;
    };
};
using Cursor = VectorTrace::CPUIterator;
using Fields = Cursor;
#else
namespace bplustree
{
struct BPlusTree {
    struct iterator : MemoryTrace::iterator {
        uint16_t getType() const override;
        double getTime() const override;
        ThreadNumber getThread() const override;
        long getEventValueAsIs() const override;
    };
    struct CPUIterator : iterator {
        ~CPUIterator() override;
        void operator--() override;
        CPUIterator *clone() const override;
    };
};
} // namespace bplustree
using Cursor = bplustree::BPlusTree::CPUIterator;
using Fields = bplustree::BPlusTree::iterator;
#endif

struct ProgressController {
    bool stopped;
};
struct KProgressController : ProgressController {
    bool getStop() const;
};

struct KTrace {
    KTrace(const std::string &name, ProgressController *progress, bool on_demand,
           unsigned long bytes IF_NEWER(, int more = 0));
    virtual ~KTrace();
    std::string getFileName() const;
    Cursor threadBegin(ThreadNumber thread) const;

    std::string path;
    std::map<std::string, std::vector<Record>> threads; /* by name, such as 1.2.1 */
};

struct KTimeline {
    virtual ~KTimeline() = default;
    KTrace *getTrace() const;
    KTrace *trace;
};

struct SemanticInfo {
    void *interval;
    MemoryTrace::iterator *begin;
};

struct SemanticFunction {
    virtual ~SemanticFunction() = default;
    virtual double execute(const SemanticInfo *info) = 0;
    IF_NEWER(virtual void init(struct KHistogram *){})
    virtual void init(KTimeline *window) = 0;
    virtual std::string getName() = 0;
    virtual SemanticFunction *clone() = 0;
    virtual int getSemanticInfoType() const = 0;
};

struct SemanticThread : SemanticFunction {
    virtual bool validRecord(MemoryTrace::iterator *record);
};

struct NextEventValue : SemanticThread {
    ~NextEventValue() override;
    double execute(const SemanticInfo *info) override;
    void init(KTimeline *window) override;
    std::string getName() override;
    SemanticFunction *clone() override;
    int getSemanticInfoType() const override;
};

template <class Function> struct FunctionManagement {
    static FunctionManagement *inst;
    std::vector<std::string> group_names;
    std::map<std::string, Function *> by_name;
    std::vector<std::vector<Function *>> groups;
};
extern template struct FunctionManagement<SemanticFunction>;

void createSemantic();

struct KFilter {
    KFilter(long type, KTimeline *owner) : only_type(type), window(owner)
    {
    }
    virtual ~KFilter();
    KFilter *clone(KTimeline *owner);
    bool passFilter(MemoryTrace::iterator *record);
    long only_type; /* or 0 */
    IF_NEWER(KTimeline *leftover = nullptr;)
    KTimeline *window;
};

struct KSingleWindow : KTimeline {
    KSingleWindow(KTrace *shown, SemanticFunction *model, long only_type);
    ~KSingleWindow() override;
    KFilter *getFilter() const;
    SemanticFunction *getSemanticFunction(TWindowLevel level);

    KFilter *filter;
    SemanticThread *function;
};

struct KRecordList {
    void insert(KTimeline *window, MemoryTrace::iterator *record);
    std::set<long> event_types;
};

struct Timeline {
    SemanticFunction *function;
};
struct TimelineProxy : Timeline {
    int getSemanticInfoType() const;
};
struct LabelConstructor {
    static std::string semanticLabel(const Timeline *timeline, double value, bool as_text,
                                     unsigned decimals, bool in_hex);
};

enum class TWorkspaceSet {
    ALL,
    DISTRIBUTED,
    USERS
};
enum class WorkspaceType {
    STATES = 1,
    EVENTS
};

struct Workspace {
    void setType(WorkspaceType type);
    void addHintCFG(std::pair<std::string, std::string> &hint);
    void clearHintCFGs();

    WorkspaceType kind = WorkspaceType::EVENTS;
    std::vector<std::pair<std::string, std::string>> hints;
};

struct WorkspaceManager {
    Workspace &getWorkspace(std::string name, TWorkspaceSet set);
    void getMergedWorkspaces(const std::set<unsigned> &states, const std::set<unsigned> &types,
                             std::vector<std::string> &names, size_t &distributed_count);

    std::map<std::string, Workspace> distributed, users;
};
