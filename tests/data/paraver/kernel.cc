#include "kernel.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

Cursor::CPUIterator::~CPUIterator() = default;
void Cursor::operator--()
{
    at--;
}
bool MemoryTrace::iterator::isNull() const
{
    return at->kind == EMPTY;
}
#ifdef NEWER
bool Cursor::isNull() const
{
    return iterator::isNull();
}
#endif
Cursor *Cursor::clone() const
{
    return new CPUIterator(*this);
}
uint16_t Fields::GET_TYPE() const
{
    return at->kind;
}
double Fields::getTime() const
{
    return at->time;
}
ThreadNumber Fields::getThread() const
{
    return thread;
}

long Fields::getEventValueAsIs() const
{
    return at->event_value;
}

bool KProgressController::getStop() const
{
    return stopped;
}

/* Takes what it can of any file, as Paraver does. Each event becomes a record. */
KTrace::KTrace(const std::string &name, ProgressController *, bool, unsigned long IF_NEWER(, int))
    : path(name)
{
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line))
        throw std::runtime_error("cannot open " + path);
    double end = std::stod(line.substr(line.find("):") + 2));
    while (std::getline(file, line)) {
        std::replace(line.begin(), line.end(), ':', ' ');
        std::istringstream fields(line);
        std::string kind, cpu, application, task, thread;
        double time;
        if (!(fields >> kind >> cpu >> application >> task >> thread >> time) || kind > "2")
            continue;
        auto &records = threads[application.append(".").append(task).append(".").append(thread)];
        if (records.empty())
            records.push_back({EMPTY, 0, 0});
        if (kind == "1")
            records.push_back({STATE, time, 0});
        for (long type, value; kind == "2" && fields >> type >> value;)
            records.push_back({EVENT, time, type, value});
    }
    for (auto &thread : threads)
        thread.second.push_back({EMPTY, end, 0});
}

KTrace::~KTrace() = default;
std::string KTrace::getFileName() const
{
    return path;
}

Cursor KTrace::threadBegin(ThreadNumber thread) const
{
    Cursor first;
    first.at = std::next(threads.begin(), thread)->second.data();
    first.thread = thread;
    return first;
}

KTrace *KTimeline::getTrace() const
{
    return trace;
}

bool SemanticThread::validRecord(MemoryTrace::iterator *record)
{
    return record->at->kind & EVENT;
}
NextEventValue::~NextEventValue() = default;
double NextEventValue::execute(const SemanticInfo *)
{
    return -1;
}
void NextEventValue::init(KTimeline *)
{
}
std::string NextEventValue::getName()
{
    return "Next Evt Val";
}
SemanticFunction *NextEventValue::clone()
{
    return new NextEventValue;
}
int NextEventValue::getSemanticInfoType() const
{
    return 11;
}

template <class Function> FunctionManagement<Function> *FunctionManagement<Function>::inst;
template struct FunctionManagement<SemanticFunction>;

void createSemantic()
{
    SemanticFunction *next = new NextEventValue;
    FunctionManagement<SemanticFunction>::inst = new FunctionManagement<SemanticFunction>{
        {"State", "Event", "Comm."}, {{next->getName(), next}}, {{}, {next}, {}}};
}

KFilter::~KFilter() = default;

KFilter *KFilter::clone(KTimeline *owner)
{
    return new KFilter(only_type, owner);
}

bool KFilter::passFilter(MemoryTrace::iterator *record)
{
    return record->at->kind != EVENT || !only_type || record->at->event_type == only_type;
}

KSingleWindow::KSingleWindow(KTrace *shown, SemanticFunction *model, long only_type)
    : filter(new KFilter(only_type, this)), function(static_cast<SemanticThread *>(model->clone()))
{
    trace = shown;
    /* As if from the heap: by chance, the first window is in a member that is never set. */
    IF_NEWER(static int count; filter->leftover = count++ ? nullptr : this;)
}

KSingleWindow::~KSingleWindow()
{
    delete function;
    delete filter;
}

KFilter *KSingleWindow::getFilter() const
{
    return filter;
}

SemanticFunction *KSingleWindow::getSemanticFunction(TWindowLevel level)
{
    return level == THREAD ? function : nullptr;
}

void KRecordList::insert(KTimeline *, MemoryTrace::iterator *record)
{
    event_types.insert(record->at->event_type);
}

int TimelineProxy::getSemanticInfoType() const
{
    return function->getSemanticInfoType();
}

std::string LabelConstructor::semanticLabel(const Timeline *timeline, double value, bool as_text,
                                            unsigned, bool)
{
    std::ostringstream label;
    label << (as_text && timeline->function->getSemanticInfoType() ? "value " : "") << value;
    return label.str();
}

void Workspace::setType(WorkspaceType type)
{
    kind = type;
}
void Workspace::addHintCFG(std::pair<std::string, std::string> &hint)
{
    hints.push_back(hint);
}
void Workspace::clearHintCFGs()
{
    hints.clear();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the symbol must be Paraver's
Workspace &WorkspaceManager::getWorkspace(std::string name, TWorkspaceSet set)
{
    return (set == TWorkspaceSet::DISTRIBUTED ? distributed : users)[name];
}

void WorkspaceManager::getMergedWorkspaces(const std::set<unsigned> &, const std::set<unsigned> &,
                                           std::vector<std::string> &names,
                                           size_t &distributed_count)
{
    names = {"MPI", "Mine"};
    distributed_count = 1;
}
